-- Stores and activates a version, and returns its number. Safe to repeat: a fit publishes only
-- while it is the calibration's, and an import of a known version activates that one.
local question, digest, version, note, job, record, draw = unpack(ARGV, 3)
if get('question') ~= question or (job ~= '' and get('fit_job') ~= job) then return false end

local number = job == '' and get('digest:' .. digest)
if not number then
  number = call('HINCRBY', head, 'latest', 1)
  call('HSET', versions, number, version)
  call('HSET', notes, number, note)
  call('HSET', head, 'digest:' .. digest, number, 'draw:' .. number, get('draw') or '')
  -- Only a fit that knew of a withdrawal has been tested against it.
  local alarmed = get('fallen:' .. (number - 1))
  if alarmed and (job == '' or draw ~= get('draw')) then
    call('HSET', head, 'fallen:' .. number, alarmed)
  end
end
call('HSET', head, 'active', number)
if job ~= '' then
  call('HDEL', head, 'fit_job')
  call('HSET', head, 'fit', record)
elseif not get('fit_job') then
  call('HDEL', head, 'fit')
end
announce()
call_lookout()
return tonumber(number)
