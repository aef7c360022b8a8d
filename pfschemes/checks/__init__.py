"""The audit: each check turns a history into findings, and `audit` runs them all."""
