"""Each module measures one thing and prints it. docs/benchmarks.md has the figures and how to run them."""
