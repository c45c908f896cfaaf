"""What compiled bots run on: scratch records, dispatch by address and LLVM intrinsics."""
