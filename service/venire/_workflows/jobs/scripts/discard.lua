-- Cancels a job and erases its rows. Its head stays for as long as workers hold some of them.
call('UNLINK', inputs, results, summaries, todo, later, failed)
if in_flight() == 0 then return erase() end
call('HSET', head, 'discarded', 1, 'retention', 0)
close('cancelled')
