"""What the evolution scene keeps track of, apart from drawing."""
