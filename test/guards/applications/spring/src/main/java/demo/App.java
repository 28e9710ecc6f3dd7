package demo;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.config.annotation.*;

@SpringBootApplication
@EnableMethodSecurity
public class App implements WebMvcConfigurer {
  private static final String[] OPEN = {"/health", "/open/**"};

  @Bean @Order(1)
  SecurityFilterChain hooks(HttpSecurity http) throws Exception {
    return http.securityMatcher("/hooks/**").authorizeHttpRequests(a -> a.anyRequest().permitAll()).build();
  }

  @Bean
  SecurityFilterChain web(HttpSecurity http) throws Exception {
    return http.csrf(c -> c.disable()).httpBasic(Customizer.withDefaults())
        .authorizeHttpRequests(a -> a
            .requestMatchers(OPEN).permitAll()
            .requestMatchers(HttpMethod.GET, "/notes").permitAll()
            .requestMatchers("/ops/**").hasRole("OPS")
            .anyRequest().authenticated())
        .build();
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new KeyInterceptor()).addPathPatterns("/hooks/**").excludePathPatterns("/hooks/ping");
  }
}
