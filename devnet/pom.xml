<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.counterfoil</groupId>
    <artifactId>counterfoil</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>counterfoil-devnet</artifactId>
  <description>The local chain: anvil, test contracts and chain stories</description>

  <dependencies>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.web3j</groupId>
      <artifactId>core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.counterfoil</groupId>
      <artifactId>counterfoil-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>contracts</id>
            <phase>generate-resources</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <ant antfile="contracts.xml" />
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
