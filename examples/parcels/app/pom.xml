<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>parcels</groupId><artifactId>parcels</artifactId><version>1</version></parent>
  <artifactId>app</artifactId>
  <dependencies>
    <dependency><groupId>parcels</groupId><artifactId>core</artifactId><version>1</version></dependency>
  </dependencies>
</project>
