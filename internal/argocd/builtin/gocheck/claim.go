package gocheck

import "github.com/hookhealth/hookhealth/health"

func claim(in input) health.Result {
	switch phase := in.at("status").text("phase"); phase {
	case "Pending":
		return result(health.Progressing, "Waiting for a volume")
	case "Bound":
		return explained(health.Healthy, "Bound to a volume", in.at("spec").text("volumeName"))
	case "Lost":
		return explained(health.Degraded, "The volume is lost", in.at("spec").text("volumeName"))
	default:
		return unknownPhase(phase)
	}
}
