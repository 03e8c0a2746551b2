-- Play the mail server's part: send one message to a milter, and print the headers that it adds.
--
--   miltertest -D socket=unix:PATH -D message=FILE [-D targets=ADDRESSES] -s send.lua
--
-- miltertest cannot list the recipients that were added, so `targets` names those to look for.

local file = assert(io.open(message, "rb"))
local head, body = file:read("a"):match("^(.-\n)\n(.*)$")
file:close()

local function check(problem)
    if problem then
        io.stderr:write(message, ": ", problem, "\n")
        os.exit(1)
    end
end

-- Allow ten seconds for the milter to start.
local milter = mt.connect(socket, 200, 0.05)
check(mt.conninfo(milter, "client.example.net", "192.0.2.1"))
check(mt.mailfrom(milter, "<sender@example.net>"))
mt.macro(milter, SMFIC_RCPT, "{rcpt_mailer}", "local")
check(mt.rcptto(milter, "<inbox@example.com>"))
for name, value in head:gsub("\n[ \t]", " "):gmatch("([^:]+): ?([^\n]*)\n") do
    check(mt.header(milter, name, value))
end
check(mt.bodystring(milter, (body:gsub("\n", "\r\n"))))
check(mt.eom(milter))

for _, name in ipairs({"X-Mailvane-Category", "X-Mailvane-Votes", "X-Mailvane-Status"}) do
    local value = mt.getheader(milter, name, 0)
    check(not value and "the milter did not add " .. name)
    print(name .. ": " .. value)
end
for target in (targets or ""):gmatch("%S+") do
    if mt.eom_check(milter, MT_RCPTADD, "<" .. target .. ">") then
        print("Routed to " .. target)
    end
end
mt.disconnect(milter)
