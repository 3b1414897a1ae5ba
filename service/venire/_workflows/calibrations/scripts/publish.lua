-- Stores a version, and returns its number. Safe to repeat: a fit publishes only while it is the
-- calibration's, and an import of a known version finds that one.
local question, digest, version, note, watch, wanted, activates, job, record = unpack(ARGV, 3, 11)
if get('question') ~= question or (job ~= '' and get('fit_job') ~= job) then return false end

local number = job == '' and get('digest:' .. digest)
if not number then
  local is_free = wanted ~= '' and call('HEXISTS', versions, wanted) == 0
  number = is_free and wanted or (get('latest') or 0) + 1
  store_version(number, digest, version, note, watch)
end
add_evidence(12)
if activates == '1' then
  call('HSET', head, 'active', number)
  call('HDEL', head, 'staged')
else
  call('HSET', head, 'staged', number)
end
if job ~= '' then
  call('HDEL', head, 'fit_job')
  call('HSET', head, 'fit', record)
elseif not get('fit_job') then
  call('HDEL', head, 'fit')
end
announce()
call_lookout()
return tonumber(number)
