-- Returns the head, and for how long no worker that could take the job has looked at it.
return {call('HGETALL', head), now - (call('ZSCORE', queue, id) or now)}
