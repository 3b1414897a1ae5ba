-- Erases all that waits, and returns the job that was judging it.
call('UNLINK', waiting, rooms.random, rooms.targeted, skipped, hands, judged)
local job = get('review:job')
call('HDEL', head, 'review:job', 'review:bytes:random', 'review:bytes:targeted')
call('HDEL', head, 'review:passed_over', 'review:reached')
return job or ''
