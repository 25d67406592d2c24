from idiomine.cli import main

main()
