import sys

from pitchnet_lobby.cli import main

if __name__ == "__main__":
    sys.exit(main())
