package update

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube"
)

func hasClusterIP(spec kube.Fields) bool   { return spec.Text("type") != "ExternalName" }
func isHeadless(spec kube.Fields) bool     { return spec.Text("clusterIP") == "None" }
func isLoadBalancer(spec kube.Fields) bool { return spec.Text("type") == "LoadBalancer" }
func hasNodePorts(spec kube.Fields) bool {
	return spec.Text("type") == "NodePort" || isLoadBalancer(spec)
}

func hasHealthCheck(spec kube.Fields) bool {
	return isLoadBalancer(spec) && spec.Text("externalTrafficPolicy") == "Local"
}

// admitService has a Service keep the addresses and ports that it no longer names.
func admitService(spec, live kube.Fields) {
	if !hasClusterIP(spec) {
		return
	}
	if hasClusterIP(live) {
		for _, name := range []string{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"} {
			fill(spec, object{name: live[name]})
		}
	}
	if address := spec["clusterIP"]; address != nil {
		fill(spec, object{"clusterIPs": []any{address}})
	}
	if isHeadless(spec) && spec["selector"] == nil {
		fill(spec, object{"ipFamilyPolicy": "RequireDualStack"})
	}
	fill(spec, object{"ipFamilyPolicy": "SingleStack"})

	if hasHealthCheck(spec) && hasHealthCheck(live) {
		fill(spec, object{"healthCheckNodePort": live["healthCheckNodePort"]})
	}
	if hasNodePorts(spec) && hasNodePorts(live) {
		ports := live.List("ports")
		for _, port := range spec.List("ports") {
			if i := slices.IndexFunc(ports, func(old kube.Fields) bool { return old.Text("name") == port.Text("name") }); i >= 0 {
				fill(port, object{"nodePort": ports[i]["nodePort"]})
			}
		}
	}
}

func (c change) service() (refusals []Refusal) {
	live, next := c.live.At("spec"), c.next.At("spec")
	if !hasClusterIP(live) || !hasClusterIP(next) {
		return nil
	}
	if isHeadless(next) {
		refusals = c.fixed("spec.clusterIP")
	} else {
		refusals = c.fixedUnless("spec.clusterIP", "that is the address it has")
	}
	if isHeadless(live) && isHeadless(next) && hasNodePorts(next) {
		refusals = append(refusals, Refusal{Path: at("spec.type"), Does: "changes spec.type to " + next.Text("type") + " while it is headless"})
	}
	was, is := texts(live["ipFamilies"]), texts(next["ipFamilies"])
	if !isHeadless(live) && !isHeadless(next) && len(was) > 0 && len(is) > 0 && was[0] != is[0] {
		refusals = append(refusals, c.fixed("spec.ipFamilies")...)
	}
	if hasHealthCheck(live) && hasHealthCheck(next) {
		refusals = append(refusals, c.fixedUnless("spec.healthCheckNodePort", "that is the port it has")...)
	}
	if isLoadBalancer(live) && isLoadBalancer(next) {
		refusals = append(refusals, c.fixedUnless("spec.loadBalancerClass", "a webhook has given it that class already")...)
	}
	return refusals
}
