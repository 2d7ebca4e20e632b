"""What a lab manager needs of the database while a study is set up and run."""
