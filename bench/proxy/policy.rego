package proxy

allow if {
	startswith(data.agents[input.key], "dev-agent-")
	input.method in {"GET", "POST"}
	startswith(input.path, "/v1/")
}
