-- Loads the other files, each once. Each is handed the host's functions, the job and `import`.

local host, job, compiled = ...
local loaded = {}

os.setlocale("C")

local function import(name)
  if loaded[name] == nil then
    loaded[name] = assert(loadstring(compiled[name]))(host, job, import)
  end
  return loaded[name]
end

return import("bot")()
