package gocheck

import (
	"cmp"

	"github.com/hookhealth/hookhealth/health"
)

func service(in input) health.Result {
	if in.At("spec").Text("type") != "LoadBalancer" {
		return result(health.Healthy, "The Service needs no load balancer")
	}
	return ingress(in)
}

// ingress is content with any entry for the load balancer, even one with no address.
func ingress(in input) health.Result {
	entries := in.At("status", "loadBalancer").List("ingress")
	if len(entries) == 0 {
		return result(health.Progressing, "Waiting for a load balancer")
	}
	return explained(health.Healthy, "A load balancer is assigned", cmp.Or(entries[0].Text("hostname"), entries[0].Text("ip")))
}

func apiService(in input) health.Result {
	available := in.At("status").Condition("Available")
	if holds(available) {
		return result(health.Healthy, "The API is available")
	}
	return because(health.Progressing, "The API is not available", available)
}

func claim(in input) health.Result {
	switch phase := in.At("status").Text("phase"); phase {
	case "Pending":
		return result(health.Progressing, "Waiting for a volume")
	case "Bound":
		return explained(health.Healthy, "Bound to a volume", in.At("spec").Text("volumeName"))
	case "Lost":
		return explained(health.Degraded, "The volume is lost", in.At("spec").Text("volumeName"))
	default:
		return unknownPhase(phase)
	}
}
