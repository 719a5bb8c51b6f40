"""`make gpu-test`: original and rewritten code on a real GPU."""
