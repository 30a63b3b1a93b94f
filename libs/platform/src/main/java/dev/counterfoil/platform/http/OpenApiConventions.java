package dev.counterfoil.platform.http;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;

/** Tells the OpenAPI document what holds for every endpoint: lower-case enums, problems and bearer tokens. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class OpenApiConventions implements OASFilter {
    private static final String PROBLEM = "Problem";

    @Override
    public Schema filterSchema(Schema schema) {
        List<Object> constants = schema.getEnumeration();
        if (constants != null) {
            schema.setEnumeration(constants.stream()
                    .<Object>map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .toList());
        }
        return schema;
    }

    @Override
    public Operation filterOperation(Operation operation) {
        var body = OASFactory.createMediaType().schema(OASFactory.createSchema().ref(PROBLEM));
        operation.getResponses().removeAPIResponse("400");
        operation
                .getResponses()
                .addAPIResponse(
                        "default",
                        OASFactory.createAPIResponse()
                                .description("An RFC 9457 problem, whose detail names the field and the mend")
                                .content(OASFactory.createContent().addMediaType("application/problem+json", body)));
        return operation;
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        Schema problem = typed(Schema.SchemaType.OBJECT).addProperty("status", typed(Schema.SchemaType.INTEGER));
        List.of("type", "title", "code", "detail")
                .forEach(name -> problem.addProperty(name, typed(Schema.SchemaType.STRING)));
        document.getComponents().addSchema(PROBLEM, problem);
        // The empty requirement is the anonymous caller.
        document.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("token"))
                .addSecurityRequirement(OASFactory.createSecurityRequirement());
    }

    private static Schema typed(Schema.SchemaType type) {
        return OASFactory.createSchema().addType(type);
    }
}
