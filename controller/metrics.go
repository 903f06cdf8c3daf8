package controller

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

var (
	actionsTotal = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "hookhealth_actions_total",
		Help: "Actions taken, by action and reason.",
	}, []string{"action", "reason"})
	readErrorsTotal = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "hookhealth_application_read_errors_total",
		Help: "Failed attempts to read Applications.",
	})

	waitingDesc = prometheus.NewDesc("hookhealth_objects_waiting",
		"Objects that are waiting, by reason.", []string{"reason"}, nil)
	oldestDesc = prometheus.NewDesc("hookhealth_oldest_wait_seconds",
		"The longest that this leader has seen an object wait, by reason.", []string{"reason"}, nil)
	foundDesc = prometheus.NewDesc("hookhealth_argocd_found",
		"1 if the leader has found this part of Argo CD. Without both it does nothing.", []string{"part"}, nil)
)

// A collector works the gauges out when it is asked, so that none can go stale.
type collector struct{ *reconciler }

func (collector) Describe(out chan<- *prometheus.Desc) {
	actionsTotal.Describe(out)
	readErrorsTotal.Describe(out)
	for _, desc := range []*prometheus.Desc{waitingDesc, oldestDesc, foundDesc} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	actionsTotal.Collect(out)
	readErrorsTotal.Collect(out)
	if !c.cache.started.Load() {
		// Only the leader fills its cache.
		return
	}
	out <- gauge(foundDesc, oneIf(c.cache.apps.HasSynced()), "applications")
	out <- gauge(foundDesc, oneIf(c.cache.settings() != nil), argocd.ConfigMapName)

	// Alerts are written on this reason, so it is reported even when it is zero.
	waiting := map[string]float64{lifecycle.ApplicationUnknown: 0}
	oldest := map[string]time.Duration{}
	for _, value := range c.settled.Range {
		last := value.(resting)
		if last.action == lifecycle.Wait {
			waiting[last.reason]++
			oldest[last.reason] = max(oldest[last.reason], time.Since(last.since))
		}
	}
	for reason, count := range waiting {
		out <- gauge(waitingDesc, count, reason)
		out <- gauge(oldestDesc, oldest[reason].Seconds(), reason)
	}
}

func gauge(desc *prometheus.Desc, value float64, label string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, label)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
