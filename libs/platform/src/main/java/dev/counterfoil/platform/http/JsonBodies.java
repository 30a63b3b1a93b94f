package dev.counterfoil.platform.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.counterfoil.core.value.Json;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;

/** Bodies are records, read and written by {@link Json}. A request's is JSON whatever type curl gave it. */
@Provider
@Consumes(MediaType.WILDCARD)
public class JsonBodies implements MessageBodyReader<Object> {
    @Produces
    @Singleton
    static ObjectMapper mapper() {
        return Json.MAPPER;
    }

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return Record.class.isAssignableFrom(type);
    }

    @Override
    public Object readFrom(
            Class<Object> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, String> headers,
            InputStream body)
            throws IOException {
        return Json.read(body.readAllBytes(), type);
    }
}
