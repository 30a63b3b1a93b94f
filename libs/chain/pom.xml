<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.counterfoil</groupId>
    <artifactId>counterfoil</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>counterfoil-chain</artifactId>
  <description>Chain profiles, non-blocking JSON-RPC and the probes</description>

  <dependencies>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-vertx</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-devnet</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Outside a Quarkus build, a config mapping is generated at run time. -->
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
