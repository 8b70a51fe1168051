from rldm.cli.main import main

main()
