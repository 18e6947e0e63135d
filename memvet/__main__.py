from memvet.cli import main

raise SystemExit(main())
