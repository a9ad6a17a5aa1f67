-- Applies changes to the sets and moves the mark, but only if the mark is the one expected.
-- Replies with the mark as it was found: the empty string if there was none.
local expected, next_mark, lease_ms, prefix, changes = unpack(ARGV)
local mark = redis.call('GET', KEYS[1]) or ''
if mark ~= expected then
  return mark
end

local commands = { ['+'] = 'SADD', ['-'] = 'SREM', ['!'] = 'UNLINK' }
for sign, set, rest in string.gmatch(changes, '(.)(%S+)([^\n]*)\n') do
  local members = {}
  for member in string.gmatch(rest, '%d+') do
    members[#members + 1] = member
  end
  redis.call(commands[sign], prefix .. set, unpack(members))
end

if lease_ms == '0' then
  redis.call('SET', KEYS[1], next_mark)
else
  redis.call('SET', KEYS[1], next_mark, 'PX', lease_ms)
end
return mark
