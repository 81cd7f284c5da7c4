from pi_app.cli.commands import main

main()
