package dev.counterfoil.acceptance.gate;

import dev.counterfoil.acceptance.Service;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A chain, an indexer and a Gate, each behind its own front, shared by every test that asks for them. */
final class World implements AutoCloseable {
    final TestPostgres postgres = TestPostgres.start();
    final Devnet chain = Devnet.start();
    final RpcFront indexersNode = RpcFront.before(chain.url());
    final RpcFront gatesNode = RpcFront.before(chain.url());
    final Service indexer = start("indexer", ServiceRole.INDEXER, indexersNode);
    final Service gate = start("gate-service", ServiceRole.GATE, gatesNode);

    private World() {
        chain.blocks().startTicking();
        indexer.awaitReady();
        gate.awaitReady();
    }

    private Service start(String module, ServiceRole role, RpcFront node) {
        return Service.start(
                module,
                postgres.url(role),
                node.url().toString(),
                Map.of("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));
    }

    @Override
    public void close() {
        gate.close();
        indexer.close();
        gatesNode.close();
        indexersNode.close();
        chain.close();
        postgres.close();
    }

    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
            return parameter.getParameter().getType() == World.class;
        }

        @Override
        public World resolveParameter(ParameterContext parameter, ExtensionContext test) {
            return test.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(World.class, type -> new World(), World.class);
        }
    }
}
