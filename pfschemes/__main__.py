from pfschemes.cli.main import main

main()
