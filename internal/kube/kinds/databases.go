package kinds

import (
	"slices"
	"strings"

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

// databasePorts are the usual ones of SQL Server, Oracle, etcd, MySQL, PostgreSQL, RabbitMQ, Redis,
// ClickHouse, Cassandra, Kafka, Elasticsearch, CockroachDB and MongoDB.
var databasePorts = strings.Fields("1433 1521 2379 3306 5432 5672 6379 8123 9042 9092 9200 26257 27017")

// IsDatabasePort reports whether a Service with a port is likely to lead to a database or a queue.
func IsDatabasePort(port string) bool { return slices.Contains(databasePorts, port) }
