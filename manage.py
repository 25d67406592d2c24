#!/usr/bin/env python
from idiomine.cli import main

if __name__ == "__main__":
    main()
