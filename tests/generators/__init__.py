"""PTX that is made for the tests."""
