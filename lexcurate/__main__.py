"""`python -m lexcurate`."""

from lexcurate.cli import main

raise SystemExit(main())
