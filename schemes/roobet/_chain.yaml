# yaml-language-server: $schema=../schema.json
extends: bustabit/_chain-v1
sources:
  - MindingTheData/Crash-Analysis
  - IsiraUdaththa/Roobet-Crash-Analysis index.js
  - baconomist/roobet-crash-bot-v2
  - drewnicolette/roobet
doubt:
  when: outcome - claim == 0.01
  reason: the site has shown some results one hundredth low, by cutting them a second time in doubles
