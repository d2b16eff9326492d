<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.rocmaudit</groupId>
    <artifactId>rocm-audit-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>rocm-audit-rules</artifactId>
  <description>Targets, facts, the ld.so model and the rules; no I/O and no parser library</description>
</project>
