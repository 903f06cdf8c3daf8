package kinds

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
)

// databases are those of well-known operators.
var databases = []health.GroupKind{
	"acid.zalan.do/postgresql",
	"clickhouse.altinity.com/ClickHouseInstallation",
	"elasticsearch.k8s.elastic.co/Elasticsearch",
	"k8s.mariadb.com/MariaDB",
	"kafka.strimzi.io/Kafka",
	"mongodbcommunity.mongodb.com/MongoDBCommunity",
	"mysql.oracle.com/InnoDBCluster",
	"pgv2.percona.com/PerconaPGCluster",
	"postgres-operator.crunchydata.com/PostgresCluster",
	"postgresql.cnpg.io/Cluster",
	"psmdb.percona.com/PerconaServerMongoDB",
	"pxc.percona.com/PerconaXtraDBCluster",
	"rabbitmq.com/RabbitmqCluster",
	"rds.services.k8s.aws/DBCluster",
	"rds.services.k8s.aws/DBInstance",
	"sql.cnrm.cloud.google.com/SQLInstance",
}

// IsDatabase reports whether a well-known operator keeps data for each object of a kind.
func IsDatabase(gk health.GroupKind) bool { return slices.Contains(databases, gk) }

// MayBeDatabase is [IsDatabase], and is true of a StatefulSet too.
func MayBeDatabase(gk health.GroupKind) bool { return gk == "apps/StatefulSet" || IsDatabase(gk) }

// A Store is the sort of server that keeps a program's data.
type Store int

// The stores, from the one that a Job is the least likely to need.
const (
	NoStore Store = iota
	// Cache is also a queue or an index.
	Cache
	Database
)

// StoreAt guesses from its port what a Service leads to.
func StoreAt(port string) Store {
	switch port {
	// SQL Server, Oracle, MySQL, PostgreSQL, PgBouncer, ClickHouse, Cassandra, CockroachDB and MongoDB
	case "1433", "1521", "3306", "5432", "6432", "8123", "9042", "26257", "27017":
		return Database
	// etcd, RabbitMQ, Redis, Kafka and Elasticsearch
	case "2379", "5672", "6379", "9092", "9200":
		return Cache
	}
	return NoStore
}
