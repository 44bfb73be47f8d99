from codegloss.cli import main

main()
