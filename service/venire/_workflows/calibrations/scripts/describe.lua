return {call('HGETALL', head), call('HLEN', labels)}
