erase()
