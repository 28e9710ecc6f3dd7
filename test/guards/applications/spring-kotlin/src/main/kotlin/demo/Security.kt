package demo

import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.context.annotation.Bean
import org.springframework.core.annotation.Order
import org.springframework.http.HttpMethod
import org.springframework.security.access.prepost.PreAuthorize
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity
import org.springframework.security.config.annotation.web.builders.HttpSecurity
import org.springframework.security.config.annotation.web.invoke
import org.springframework.security.web.SecurityFilterChain

@Target(AnnotationTarget.FUNCTION)
@PreAuthorize("hasRole('ADMIN')")
annotation class IsAdmin

@SpringBootApplication
@EnableMethodSecurity
class Security {
    @Bean
    @Order(1)
    fun ops(http: HttpSecurity): SecurityFilterChain {
        http {
            securityMatcher("/ops/**")
            authorizeHttpRequests { authorize(anyRequest, hasRole("OPS")) }
            httpBasic { }
        }
        return http.build()
    }

    @Bean
    fun web(http: HttpSecurity): SecurityFilterChain {
        http {
            authorizeHttpRequests {
                authorize("/open/**", permitAll)
                authorize(HttpMethod.GET, "/notes", permitAll)
                authorize(anyRequest, authenticated)
            }
            httpBasic { }
        }
        return http.build()
    }
}
