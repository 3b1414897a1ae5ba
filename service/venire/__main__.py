from venire._cli import main

main()
