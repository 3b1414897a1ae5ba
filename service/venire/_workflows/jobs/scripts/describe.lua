-- Returns the head, for how long no worker that could take the job has looked at it, and how many
-- rows workers hold.
return {call('HGETALL', head), now - (call('ZSCORE', queue, id) or now), in_flight()}
