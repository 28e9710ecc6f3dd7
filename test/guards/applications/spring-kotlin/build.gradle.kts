plugins { kotlin("jvm") version "2.1.0"; kotlin("plugin.spring") version "2.1.0" }
repositories { mavenCentral() }
dependencies {
    implementation("org.springframework.boot:spring-boot-starter-web:3.5.6")
    implementation("org.springframework.boot:spring-boot-starter-security:3.5.6")
}
