local birth, number = ARGV[3], ARGV[4]
return get('birth') == birth and call('HGET', versions, number)
