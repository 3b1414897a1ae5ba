"""What judges are shown of a request, checked and put into one form."""
