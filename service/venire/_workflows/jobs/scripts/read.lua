-- Returns a page of results, or of summaries each with whether its row has a result.
-- Returns nil where the job is gone, which must not read as a job with no results.
local part, first, last, bytes = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
if not get('state') or get('discarded') then return false end

local page = {}
for row = first, last do
  local value = call('HGET', part == 'results' and results or summaries, row) or ''
  page[#page + 1] = {value, call('HEXISTS', results, row)}
  bytes = bytes - #value
  if bytes <= 0 then break end
end
return page
