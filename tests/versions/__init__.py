"""What holds a kernel's versions against its original: rules, the launches that fit and miss them, and real libraries."""
