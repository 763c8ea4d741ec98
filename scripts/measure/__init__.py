"""The measurements of docs/performance.md that are not the benchmark's, a file each."""
