-- Runs at the start of every scenario and every test.

sunder.on("break", { name = "crate" }, function(e)
	-- Unlike a local, storage survives a reload by `sunder run --watch`.
	sunder.storage.score = (sunder.storage.score or 0) + #e.pieces
	sunder.emit("score", { total = sunder.storage.score })
end)
