from bitmill.cli.main import main

main()
