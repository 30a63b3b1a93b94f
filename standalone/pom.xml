<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.counterfoil</groupId>
    <artifactId>counterfoil</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>counterfoil-standalone</artifactId>
  <description>Every service in one process; wiring only</description>

  <dependencies>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-platform</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-gate-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-indexer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-watch-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-blast-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-pass-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-status-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-ledger-service</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
